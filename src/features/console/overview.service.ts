import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { readOverview } from '../../store/overview.js';
import { Activity } from './activity.js';
import { MOST_COUNTED, type OverviewDto, type OverviewQuery } from './overview.dto.js';

@Injectable()
export class OverviewService {
  constructor(
    private readonly database: Database,
    private readonly activity: Activity,
  ) {}

  async read({ period }: OverviewQuery): Promise<OverviewDto> {
    const [activity, stock] = await Promise.all([
      this.activity.over(period),
      readOverview(this.database.manager, MOST_COUNTED),
    ]);
    return { ...activity, ...stock };
  }
}
