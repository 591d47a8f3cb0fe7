/** How webhooks are sent and retried, with the reasons. */
export const POLICY = {
  /** Each endpoint has a job slot of its own, so that none ever waits for another. */
  endpoints: 100,
  urlLength: 2_000,
  /** Requests in flight to one endpoint. */
  parallel: 16,
  /** New events in a round, and as many retries. A round is recorded in one write, so a crash repeats at most one. */
  roundSize: 250,
  /** A round starts no request after this, so that a slow endpoint's progress is recorded too. */
  roundMs: 5_000,
  answerMs: 15_000,
  firstRetrySeconds: 5,
  longestRetrySeconds: 6 * 3600,
  /** Each wait is cut by up to this share, so that failures which came together are not retried together. */
  jitter: 0.2,
  giveUpSeconds: 3 * 24 * 3600,
  /** An endpoint that has failed for this long is paused, or its dead deliveries would grow without end. */
  pauseAfterSeconds: 30 * 24 * 3600,
  /** How many retention periods an event waits for a webhook that has yet to try it. */
  backlogRetentions: 3,
  /** Failures in a row after which the endpoint as a whole is left to rest between rounds. */
  failuresToRest: 16,
  /** Also the longest that an endpoint which has recovered waits to be noticed. */
  longestRestSeconds: 60,
  longestRetryAfterSeconds: 3600,
  /** Counting a backlog reads it. */
  countUpTo: 100_000,
  /** The most events that are read to count those of a webhook's types. */
  countAmong: 1_000_000,
  secretOverlapSeconds: 24 * 3600,
  longestSecretOverlapSeconds: 30 * 24 * 3600,
} as const;
