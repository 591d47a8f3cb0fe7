import type { Command } from 'commander';
import { quoted } from '../../refusal.js';
import type { AuditProblemDto } from '../../features/stock/ledger.dto.js';
import { withApp } from './with-app.js';

function describe({ sku, lot, location, counter, recorded, expected, against }: AuditProblemDto): string {
  const place = `${quoted(sku)}${lot ? ` lot ${quoted(lot)}` : ''}${location ? ` at ${quoted(location)}` : ''}`;
  return `${place}: ${counter} is ${recorded}, but by the ${against} it is ${expected}`;
}

export function registerAuditCommand(program: Command): void {
  program
    .command('audit')
    .description('check every counter against the ledger and open allocations; exits with 1 on a problem')
    .option('--repair', 'set wrong counters back to what the ledger says')
    .action(({ repair }: { repair?: true }) =>
      withApp(async (app) => {
        const audits = app.get((await import('../../features/stock/audit.service.js')).AuditService);
        const found = await audits.audit();
        for (const problem of found.problems) console.log(describe(problem));
        if (found.ok) {
          console.log('The audit is clean.');
          return;
        }
        if (!repair) throw new Error('The audit found problems; "stockhold audit --repair" mends counters.');
        const { ok, problems, repaired } = await audits.repair();
        if (!ok)
          throw new Error(`These are not in a counter, and remain:\n${problems.map(describe).join('\n')}`);
        console.log(`Repaired ${repaired.length} item(s). The audit is clean.`);
      }),
    );
}
