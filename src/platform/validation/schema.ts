import { getMetadataStorage, type ValidationArguments } from 'class-validator';
import type { Annotation, Dto } from './fields.js';

export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** Returns what is wrong with a value, or null. */
export type Check = (value: unknown) => string | null;

/** The two uses of a schema differ in how they show nested DTOs, and rules that have no keyword. */
export interface Dialect {
  nested(dto: Dto): Schema;
  custom(rules: { normalise: boolean; checks: Check[] }): Schema;
}

type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

const TYPES: Record<string, Schema | undefined> = {
  isString: { type: 'string' },
  isInt: { type: 'integer' },
  isNumber: { type: 'number' },
  isBoolean: { type: 'boolean' },
  isArray: { type: 'array' },
  isObject: { type: 'object', additionalProperties: true },
};

const KEYWORDS: Record<string, string | undefined> = {
  min: 'minimum',
  max: 'maximum',
  minLength: 'minLength',
  maxLength: 'maxLength',
  arrayMinSize: 'minItems',
  arrayMaxSize: 'maxItems',
  isIn: 'enum',
};

/** Any other class-validator rule runs as it is. */
function checkOf(rule: Rule): Check {
  const { instance } = getMetadataStorage().getTargetValidatorConstraints(rule.constraintCls)[0]!;
  const args = { constraints: rule.constraints, property: rule.propertyName } as ValidationArguments;
  const message =
    typeof rule.message === 'string' ? rule.message : (instance.defaultMessage?.(args) ?? 'is not valid');
  return (value) => (instance.validate(value, args) === true ? null : message.replace('$property ', ''));
}

function valueSchema(rules: Rule[], dialect: Dialect): Schema {
  const [schema, annotation, checks]: [Schema, Annotation, Check[]] = [{}, {}, []];
  for (const rule of rules) {
    const name = rule.name ?? '';
    if (rule.type === 'whitelistValidation') Object.assign(annotation, rule.context);
    else if (TYPES[name]) Object.assign(schema, TYPES[name]);
    else if (KEYWORDS[name]) schema[KEYWORDS[name]] = rule.constraints[0];
    else if (name !== 'isOptional') checks.push(checkOf(rule));
  }
  const { nested, nullable, normalise = false, ...keywords } = annotation;
  if (nested)
    return {
      ...(nullable ? { anyOf: [dialect.nested(nested), { type: 'null' }] } : dialect.nested(nested)),
      ...keywords,
    };
  if (nullable) schema.type = [schema.type as string, 'null'];
  if (nullable && schema.enum) schema.enum = [...(schema.enum as unknown[]), null];
  return { ...schema, ...keywords, ...dialect.custom({ normalise, checks }) };
}

/** The JSON Schema of a DTO, from its class-validator rules: written once, for checking and for OpenAPI. */
export function schemaOf(dto: Dto, dialect: Dialect): Schema {
  const rules: Rule[] = [];
  // Class by class, since class-validator lets one inherited rule of a type hide the others.
  for (let owner: unknown = dto; owner !== Function.prototype; owner = Object.getPrototypeOf(owner)) {
    const all = getMetadataStorage().getTargetValidationMetadatas(owner as Dto, '', false, false);
    rules.unshift(...all.filter((rule) => rule.target === owner));
  }
  const [properties, required]: [Record<string, Schema>, string[]] = [{}, []];
  for (const name of new Set(rules.map((rule) => rule.propertyName))) {
    const own = rules.filter((rule) => rule.propertyName === name);
    const schema = valueSchema(
      own.filter((rule) => !rule.each),
      dialect,
    );
    if (own.some((rule) => rule.each))
      schema.items = valueSchema(
        own.filter((rule) => rule.each),
        dialect,
      );
    properties[name] = schema;
    if (!own.some((rule) => rule.name === 'isOptional')) required.push(name);
  }
  return { type: 'object', properties, required, additionalProperties: false };
}
