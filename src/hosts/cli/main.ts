#!/usr/bin/env node
import 'reflect-metadata';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { VERSION } from '../../platform/version.js';
import { registerAuditCommand } from './audit.command.js';
import { registerBackupCommands } from './backup.command.js';
import { registerDemoCommand } from './demo.command.js';
import { registerExportCommand } from './export.command.js';
import { registerImportCommand } from './import.command.js';
import { registerKeysCommand } from './keys.command.js';
import { registerMigrateCommand } from './migrate.command.js';
import { registerServeCommand } from './serve.command.js';

// On a large machine V8 lets the heap reach four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=50');
// A batch's records outlive a collection or two, from which V8 would wrongly conclude that they are for keeping.
setFlagsFromString('--no-allocation-site-pretenuring');

const program = new Command('stockhold')
  .description('Inventory reservations for online shops and pharmacies')
  .version(VERSION);
registerServeCommand(program);
registerDemoCommand(program);
registerMigrateCommand(program);
registerKeysCommand(program);
registerImportCommand(program);
registerExportCommand(program);
registerAuditCommand(program);
registerBackupCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`stockhold: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
// A queue that never reached its server may keep trying for ever.
setTimeout(() => process.exit(), 200).unref();
