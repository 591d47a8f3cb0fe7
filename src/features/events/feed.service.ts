import { Injectable } from '@nestjs/common';
import { Answer } from '../../engine/answer.js';
import { Config } from '../../platform/config.js';
import { Reports } from '../../platform/database/reports.js';
import { Failure } from '../../platform/failure.js';
import { cursorOf, keyIn } from '../../platform/http/page.js';
import { jsonOf, readEvents, type Stretch } from './event-log.js';
import { type EventPageDto, type EventsQuery, NOW } from './events.dto.js';

const REMEDY = `Read the current state again, then start with no cursor or with cursor=${NOW}.`;

function pageOf({ events, through, head }: Stretch): Answer<EventPageDto> {
  const data = events.map(jsonOf).join(',');
  return new Answer(`{"data":[${data}],"nextCursor":"${cursorOf([through])}","hasMore":${through < head}}`);
}

@Injectable()
export class FeedService {
  constructor(
    private readonly reports: Reports,
    private readonly config: Config,
  ) {}

  async read({ cursor, types, limit }: EventsQuery): Promise<Answer<EventPageDto>> {
    if (cursor === NOW) {
      const none = await this.reports.list((database) => readEvents(database, null, null, 0));
      return pageOf({ ...none, through: none.head });
    }
    const key = keyIn(cursor, ['number']);
    const after = key && Number(key[0]);
    const stretch = await this.reports.list((database) => readEvents(database, after, types ?? null, limit));
    if (after !== null && after < stretch.horizon) {
      throw new Failure(
        'cursor_expired',
        `Events after this cursor have been pruned; they are kept for ${this.config.retentionDays} days. ${REMEDY}`,
      );
    }
    if (after !== null && after > stretch.head) {
      throw new Failure(
        'cursor_expired',
        `This cursor is past the newest event: it is another installation's, or a backup was restored. ${REMEDY}`,
      );
    }
    return pageOf(stretch);
  }
}
