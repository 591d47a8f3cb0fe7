import { Module } from '@nestjs/common';
import { Authenticator } from './authenticator.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';
import { SessionCookie } from './session-cookie.js';
import { SessionsController } from './sessions.controller.js';
import { SessionsService } from './sessions.service.js';

const SERVICES = [KeysService, SessionsService];

@Module({ providers: SERVICES, exports: SERVICES })
export class AuthModule {}

@Module({
  controllers: [KeysController, SessionsController],
  providers: [SessionCookie, Authenticator],
  exports: [Authenticator],
})
export class AuthRoutes {}
