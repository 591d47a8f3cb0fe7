import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import type { DataValidateFunction } from 'ajv/dist/types/index.js';
import { isUUID } from 'class-validator';
import { invalidField, type Refusal } from '../../refusal.js';
import type { Dto } from './fields.js';
import { type Check, schemaOf } from './schema.js';

/** Checks a value and normalises its text in place. */
export type Validator = (value: unknown) => Refusal | null;

const NOT_PLAIN = /^ | $|[^ -~]/;
export const normalised = (text: string): string =>
  NOT_PLAIN.test(text) ? text.trim().normalize('NFC') : text;

function newAjv(coerceTypes: 'array' | false): Ajv {
  // Stops at the first error, so that a hostile body costs no more than a good one.
  const ajv = new Ajv({
    coerceTypes,
    useDefaults: true,
    allowUnionTypes: true,
    validateSchema: false,
    // Otherwise the text "Infinity" is converted, and then escapes the bounds as not being a number.
    strictNumbers: !coerceTypes,
  });
  addFormats.default(ajv, ['date-time']).addFormat('uuid', (text) => isUUID(text, 'loose'));
  ajv.addKeyword({
    keyword: 'normalise',
    type: 'string',
    before: 'maxLength',
    modifying: true,
    errors: false,
    compile: (): DataValidateFunction => (text: string, context) => {
      context!.parentData[context!.parentDataProperty] = normalised(text);
      return true;
    },
  });
  ajv.addKeyword({
    keyword: 'checks',
    post: true,
    compile(checks: Check[]) {
      const validate: DataValidateFunction = (value: unknown) => {
        if (value === null) return true;
        for (const check of checks) {
          const message = check(value);
          if (message === null) continue;
          validate.errors = [{ keyword: 'checks', message, params: {} }];
          return false;
        }
        return true;
      };
      return validate;
    },
  });
  return ajv;
}

const AJV = { json: newAjv(false), text: newAjv('array') };

const MESSAGES: Record<string, ((params: Record<string, unknown>) => string) | undefined> = {
  required: () => 'is required',
  additionalProperties: () => 'is not a known field',
  enum: ({ allowedValues }) => `must be one of ${(allowedValues as unknown[]).map(String).join(', ')}`,
  type: ({ type }) =>
    `must be ${String(type)
      .replace('integer', 'whole number')
      .replace(/^(?=[ao])/, 'an ')
      .replace(/^(?!an )/, 'a ')
      .replace(',', ' or ')}`,
  minLength: ({ limit }) =>
    limit === 1 ? 'must not be blank' : `must be at least ${String(limit)} characters`,
  maxLength: ({ limit }) => `must be at most ${String(limit)} characters`,
  minItems: () => 'must not be empty',
  maxItems: ({ limit }) => `must have at most ${String(limit)} entries`,
  minimum: ({ limit }) => `must be at least ${String(limit)}`,
  maximum: ({ limit }) => `must be at most ${String(limit)}`,
  format: ({ format }) =>
    format === 'uuid' ? 'must be a UUID' : 'must be an instant such as 2031-03-31T10:00:00Z',
};

function refusalOf({ instancePath, keyword, params, message }: ErrorObject): Refusal {
  const field = (params.missingProperty ?? params.additionalProperty) as string | undefined;
  const steps = instancePath
    .replace(/\/(\d+)/g, '[$1]')
    .split('/')
    .slice(1);
  const path = [...steps, ...(field === undefined ? [] : [field.slice(0, 100)])].join('.');
  return invalidField(path || 'body', MESSAGES[keyword]?.(params) ?? message ?? 'is not valid');
}

const compiled = { json: new Map<Dto, ValidateFunction>(), text: new Map<Dto, ValidateFunction>() };

/**
 * Compiles a DTO at its first use: class-validator takes 40 times as long to interpret its rules.
 * From `text` (a query, a path, the environment), numbers, flags and lists are converted.
 */
export function validatorOf(dto: Dto, from: keyof typeof AJV = 'json'): Validator {
  let validate: ValidateFunction | undefined;
  return (value) => {
    validate ??= compiled[from].getOrInsertComputed(dto, () => AJV[from].compile(schemaOf(dto)));
    return validate(value) ? null : refusalOf(validate.errors![0]!);
  };
}
