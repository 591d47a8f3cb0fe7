import { Module } from '@nestjs/common';
import { Authenticator } from './authenticator.js';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';

@Module({
  controllers: [KeysController],
  providers: [KeysService, Authenticator],
  exports: [KeysService, Authenticator],
})
export class AuthModule {}
