import { type Scope, SCOPES } from '../../platform/http/route.js';
import { About, Instant, Nullable, OneOf, Str, Uuid } from '../../platform/validation/fields.js';
import { ClientName } from '../catalogue/clients.dto.js';

export class NewKeyDto {
  @ClientName()
  @About('Keys of one client share its reservations and idempotency keys.')
  client!: string;

  @OneOf(SCOPES) scope!: Scope;
}

export class KeyDto {
  @Uuid() id!: string;
  @Str() client!: string;
  @OneOf(SCOPES) scope!: Scope;
  @Str() @About("The secret's last characters.") hint!: string;
  @Instant() createdAt!: string;
}

export class CreatedKeyDto extends KeyDto {
  @Nullable()
  @Str()
  @About('Shown once. Null in a replay, since it is not stored.')
  secret!: string | null;
}
