import { Module } from '@nestjs/common';
import { Engine } from './engine.js';

@Module({ providers: [Engine], exports: [Engine] })
export class EngineModule {}
