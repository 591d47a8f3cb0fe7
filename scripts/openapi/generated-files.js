import openapiTS, { astToString } from 'openapi-typescript';

const JSON_TYPE = 'application/json';

const HEADER = `// Written by \`npm run openapi\` from the server's routes. Do not edit.
import type { CallOptions, Listing, Result, Route, Upload } from './types.js';

`;

/** A method's arguments: the path's parameters, then the body or file, then the query. */
function argumentsOf(path, { operationId, parameters, requestBody }) {
  const list = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, type: 'string', required: true }));
  const body = requestBody?.content[JSON_TYPE];
  if (body) list.push({ name: 'body', type: typeOf(body.schema), required: requestBody.required });
  else if (requestBody) list.push({ name: 'file', type: 'Upload', required: true });
  const query = parameters.filter((parameter) => parameter.in === 'query' && !parameter['x-call-option']);
  if (query.length > 0) {
    const type = `operations['${operationId}']['parameters']['query']`;
    list.push({ name: 'query', type, required: query.some((parameter) => parameter.required) });
  }
  return list;
}

const nameIn = ({ $ref }) => $ref.split('/').at(-1);
const typeOf = (schema) => `components['schemas']['${nameIn(schema)}']`;

function answerOf({ operationId, parameters, responses }, { schemas }) {
  const [status, { content }] = Object.entries(responses)[0];
  if (!content) return { type: 'Promise<Result<undefined>>' };
  const schema = content[JSON_TYPE]?.schema;
  if (!schema) return { kind: 'file', type: 'Promise<Result<Response>>' };
  const type = schema.$ref
    ? typeOf(schema)
    : `operations['${operationId}']['responses'][${status}]['content']['${JSON_TYPE}']`;
  const { properties } = schema.$ref ? schemas[nameIn(schema)] : schema;
  return properties?.data && parameters.some(({ name }) => name === 'cursor')
    ? { kind: 'page', type: `Listing<${type}>` }
    : { type: `Promise<Result<${type}>>` };
}

/** The client's methods as types, and the table from which it makes them. */
function methodsOf({ paths, components }) {
  const methods = [];
  const routes = [];
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const { operationId, summary, description = '' } = operation;
      const list = argumentsOf(path, operation);
      const answer = answerOf(operation, components);
      const declared = list.map(
        ({ name, type }, at) => `${name}${list.slice(at).some((it) => it.required) ? '' : '?'}: ${type}, `,
      );
      methods.push(
        `    /** ${`${summary}. ${description}`.trim()} */`,
        `    ${operationId}: (${declared.join('')}options?: CallOptions) => ${answer.type};`,
      );
      const route = { method, path, takes: list.map(({ name }) => name), gives: answer.kind };
      routes.push(`    ${operationId}: ${JSON.stringify(route)},`);
    }
  }
  return `
export interface Methods {
${methods.join('\n')}
}

export const ROUTES: Record<keyof Methods, Route> = {
${routes.join('\n')}
};
`;
}

/** The text of each file that is made from the server's OpenAPI document, by path. */
export async function generatedFiles(document) {
  const description = `${JSON.stringify(document, null, 2)}\n`;
  const types = await openapiTS(description, { defaultNonNullable: false, emptyObjectsUnknown: true });
  return {
    'openapi.json': description,
    'packages/client/src/schema.ts': HEADER + astToString(types) + methodsOf(document),
  };
}
