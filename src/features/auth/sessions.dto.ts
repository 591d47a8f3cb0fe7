import { type Scope, SCOPES } from '../../platform/http/route.js';
import { About, Instant, OneOf, Str } from '../../platform/validation/fields.js';

export class SessionDto {
  @Str() client!: string;
  @OneOf(SCOPES) scope!: Scope;
  @Instant() @About('The clock by which deadlines are judged.') now!: string;
}
