import { type Scope, SCOPES } from '../../platform/http/route.js';
import { About, Instant, Nullable, OneOf, Str, Uuid } from '../../platform/validation/fields.js';

export class SessionDto {
  @Str() client!: string;
  @OneOf(SCOPES) scope!: Scope;
  @Nullable() @Uuid() @About('The key behind the cookie, if it is a listed one.') keyId!: string | null;
  @Instant() @About('The clock by which deadlines are judged.') now!: string;
}
