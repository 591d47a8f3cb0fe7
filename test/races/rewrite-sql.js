// Preloaded into a service under test: removes what REMOVE_SQL matches from every statement that it sends.
import pg from 'pg';

const unwanted = new RegExp(process.env.REMOVE_SQL, 'g');
const { parse } = pg.Connection.prototype;
pg.Connection.prototype.parse = function (statement, ...rest) {
  return parse.call(this, { ...statement, text: statement.text.replace(unwanted, '') }, ...rest);
};
