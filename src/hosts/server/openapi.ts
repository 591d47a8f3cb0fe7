import { LIMITS } from '../../limits.js';
import type { Dto } from '../../platform/validation/fields.js';
import { type Schema, schemaOf } from '../../platform/validation/schema.js';
import { VERSION } from '../../platform/version.js';
import { bodyExample, EXAMPLE_KEY, parameterExample } from './examples.js';
import type { RouteEntry } from './pipeline.js';
import { Problem } from '../../features/problem.js';
import { allows, DryRunQuery, type RouteSpec, SCOPES } from '../../platform/http/route.js';

const DESCRIPTION =
  'Inventory reservations for online shops and pharmacies. Errors are RFC 9457 problems with a stable `code`. ' +
  'To try the examples, sign in to the console, make the item MUG with `putItem`, and receive some with `adjustStock`.';

class Document {
  readonly schemas: Record<string, Schema> = {};
  private readonly classes = new Map<string, Dto>();

  operation({ method, url, spec }: RouteEntry): object {
    const { scopes, body, upload } = spec;
    const content = this.content(spec.returns);
    const statuses = [spec.status ?? 200, ...(spec.also ?? []), ...(spec.previews ? [200] : [])];
    const bodyRequired = body && schemaOf(body, this.reference).required!.length > 0;
    return {
      operationId: spec.id,
      summary: spec.summary,
      tags: [url.startsWith('/v1/') ? url.split('/')[2] : 'service'],
      ...(scopes === 'public'
        ? { security: [] }
        : { description: `Scopes: ${SCOPES.filter((scope) => allows(scopes, scope)).join(', ')}.` }),
      parameters: [
        ...this.parameters(spec.id, spec.params, 'path'),
        ...this.parameters(spec.id, spec.query, 'query'),
        ...(spec.previews ? this.parameters(spec.id, DryRunQuery, 'query').map(asCallOption) : []),
        ...(method === 'GET' ? [] : headersOf(spec)),
      ],
      ...(body && {
        requestBody: { required: bodyRequired, content: this.content(body, bodyExample(spec.id, body)) },
      }),
      ...(upload && {
        requestBody: {
          required: true,
          content: Object.assign(
            {},
            ...upload.map((type) =>
              this.content(type, type.startsWith('text/csv') ? bodyExample(spec.id) : undefined),
            ),
          ) as object,
        },
      }),
      responses: {
        ...Object.fromEntries(statuses.map((status) => [status, { description: 'Success', content }])),
        default: {
          description: 'A problem',
          content: { 'application/problem+json': { schema: this.reference(Problem) } },
        },
      },
    };
  }

  private readonly reference = (dto: Dto): Schema => {
    const name = dto.name.replace(/Dto$/, '');
    if ((this.classes.get(name) ?? dto) !== dto) throw new Error(`two DTOs are named ${name}`);
    if (!this.classes.has(name)) {
      this.classes.set(name, dto);
      // Answers may gain fields, so the description does not forbid others.
      this.schemas[name] = { ...schemaOf(dto, this.reference), additionalProperties: undefined };
    }
    return { $ref: `#/components/schemas/${name}` };
  };

  private content(returns: RouteSpec['returns'], example?: unknown): object | undefined {
    if (returns === undefined) return undefined;
    if (typeof returns === 'string') return { [returns]: { schema: { type: 'string' }, example } };
    if (typeof returns === 'function')
      return { 'application/json': { schema: this.reference(returns), example } };
    const properties = {
      data: { type: 'array', items: this.reference(returns.page) },
      nextCursor: { type: ['string', 'null'] },
    };
    return {
      'application/json': { schema: { type: 'object', properties, required: Object.keys(properties) } },
    };
  }

  private parameters(operation: string, dto: Dto | undefined, place: 'path' | 'query'): object[] {
    if (!dto) return [];
    const { properties = {}, required = [] } = schemaOf(dto, this.reference);
    return Object.entries(properties).map(([name, { description, ...schema }]) => {
      const isRequired = required.includes(name) && schema.default === undefined;
      const example = parameterExample(operation, name, isRequired ? schema : null);
      return { name, in: place, required: isRequired, description, schema, example };
    });
  }
}

/** The client takes it among a call's options, and not as an argument. */
const asCallOption = (parameter: object) => ({ ...parameter, 'x-call-option': true });

function headersOf({ idempotencyKey, leased, scopes }: RouteSpec): object[] {
  const key = {
    name: 'Idempotency-Key',
    in: 'header',
    required: idempotencyKey === 'required',
    description: 'Makes a retry safe. Required wherever a repeat would act twice.',
    schema: { type: 'string', maxLength: LIMITS.idempotencyKeyLength },
    example: EXAMPLE_KEY,
  };
  const token = {
    name: 'Lease-Token',
    in: 'header',
    description: 'Needed while the item is leased.',
    schema: { type: 'string' },
  };
  return [...(idempotencyKey === 'ignored' || scopes === 'public' ? [] : [key]), ...(leased ? [token] : [])];
}

export function openApiOf(routes: RouteEntry[]): object {
  const document = new Document();
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    (paths[route.url.replace(/:(\w+)/g, '{$1}')] ??= {})[route.method.toLowerCase()] =
      document.operation(route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Stockhold', version: VERSION, description: DESCRIPTION },
    security: [{ key: [] }],
    paths,
    components: { schemas: document.schemas, securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  };
}
