import { Injectable } from '@nestjs/common';
import { Reports } from '../../platform/database/reports.js';
import { readOverview } from '../../store/overview.js';
import { Activity } from './activity.js';
import { MOST_COUNTED, type OverviewDto, type OverviewQuery } from './overview.dto.js';

@Injectable()
export class OverviewService {
  constructor(
    private readonly reports: Reports,
    private readonly activity: Activity,
  ) {}

  async read({ period }: OverviewQuery): Promise<OverviewDto> {
    const [activity, stock] = await Promise.all([
      this.activity.over(period),
      this.reports.list((database) => readOverview(database, MOST_COUNTED)),
    ]);
    return { ...activity, ...stock };
  }
}
