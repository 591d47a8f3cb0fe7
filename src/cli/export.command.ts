import type { Command } from 'commander';

export function registerExportCommand(_program: Command): void {}
