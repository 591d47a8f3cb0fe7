import { DefaultNamingStrategy } from 'typeorm';

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A column is named after its property. */
export class SnakeCaseNames extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }
}
