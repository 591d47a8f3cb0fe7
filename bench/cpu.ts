import { globSync, readFileSync } from 'node:fs';

/** Linux reports CPU time in hundredths of a second. */
const MICROS_A_TICK = 10_000;

/** The CPU time, in µs, of a process and its children, living or ended. It is 0 where there is no /proc. */
export function cpuTimeOf(pid: number): number {
  let ticks = 0;
  for (const file of globSync('/proc/[0-9]*/stat')) {
    let stat: string;
    try {
      stat = readFileSync(file, 'latin1');
    } catch {
      // It has ended since it was listed.
      continue;
    }
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (parseInt(stat) === pid || Number(fields[1]) === pid)
      for (const time of fields.slice(11, 15)) ticks += Number(time);
  }
  return ticks * MICROS_A_TICK;
}
