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
  giveUpSeconds: 3 * 24 * 3600,
  /** Failures in a row after which the endpoint as a whole is left to rest between rounds. */
  failuresToRest: 16,
  /** Also the longest that an endpoint which has recovered waits to be noticed. */
  longestRestSeconds: 60,
  longestRetryAfterSeconds: 3600,
  /** Counting a backlog reads it. */
  countUpTo: 100_000,
  secretOverlapSeconds: 24 * 3600,
  longestSecretOverlapSeconds: 30 * 24 * 3600,
} as const;
