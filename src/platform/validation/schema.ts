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

/**
 * Given for a schema that is to be published: it refers to nested DTOs by name, and leaves out the keywords
 * `normalise` and `checks`, which only the validator knows.
 */
type Refer = (dto: Dto) => Schema;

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

function valueSchema(rules: Rule[], refer?: Refer): Schema {
  const [schema, annotation, checks]: [Schema, Annotation, Check[]] = [{}, {}, []];
  for (const rule of rules) {
    const name = rule.name ?? '';
    if (rule.type === 'whitelistValidation') Object.assign(annotation, rule.context);
    else if (TYPES[name]) Object.assign(schema, TYPES[name]);
    else if (KEYWORDS[name]) schema[KEYWORDS[name]] = rule.constraints[0];
    else if (name !== 'isOptional') checks.push(checkOf(rule));
  }
  const { nested, nullable, normalise, ...keywords } = annotation;
  if (nested) {
    const inner = (refer ?? schemaOf)(nested);
    return { ...(nullable ? { anyOf: [inner, { type: 'null' }] } : inner), ...keywords };
  }
  if (nullable) schema.type = [schema.type as string, 'null'];
  if (nullable && schema.enum) schema.enum = [...(schema.enum as unknown[]), null];
  const own = { ...(normalise && { normalise }), ...(checks.length > 0 && { checks }) };
  return { ...schema, ...keywords, ...(!refer && own) };
}

/** The JSON Schema of a DTO, from its class-validator rules: written once, for checking and for OpenAPI. */
export function schemaOf(dto: Dto, refer?: Refer): Schema {
  const rules: Rule[] = [];
  // Class by class, since class-validator lets one inherited rule of a type hide the others.
  for (let owner: unknown = dto; owner !== Function.prototype; owner = Object.getPrototypeOf(owner)) {
    const all = getMetadataStorage().getTargetValidationMetadatas(owner as Dto, '', false, false);
    rules.unshift(...all.filter((rule) => rule.target === owner));
  }
  const [properties, required]: [Record<string, Schema>, string[]] = [{}, []];
  for (const [name, own] of Map.groupBy(rules, (rule) => rule.propertyName)) {
    const { field = [], each } = Object.groupBy(own, (rule) => (rule.each ? 'each' : 'field'));
    properties[name] = { ...valueSchema(field, refer), ...(each && { items: valueSchema(each, refer) }) };
    if (!own.some((rule) => rule.name === 'isOptional')) required.push(name);
  }
  return { type: 'object', properties, required, additionalProperties: false };
}
