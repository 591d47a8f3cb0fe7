import { SWEEPS_QUEUE } from '../../platform/queue/sweeps.js';
import { WEBHOOKS_QUEUE } from '../webhooks/dispatcher.js';

/** The queues that operators see, whether or not this process has used them. */
export const QUEUE_NAMES = [SWEEPS_QUEUE, WEBHOOKS_QUEUE];
