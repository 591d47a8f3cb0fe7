import { Module } from '@nestjs/common';
import { Authenticator } from './authenticator.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';
import { SessionCookie } from './session-cookie.js';
import { SessionsController } from './sessions.controller.js';
import { SessionsService } from './sessions.service.js';

@Module({
  controllers: [KeysController, SessionsController],
  providers: [KeysService, SessionsService, SessionCookie, Authenticator],
  exports: [KeysService, Authenticator],
})
export class AuthModule {}
