import { type Browser, chromium } from 'playwright-core';

/** The system's browser, which `npm test` and `npm run bench` find or install. */
export const launchChromium = (): Promise<Browser> =>
  chromium.launch({ executablePath: process.env.CHROMIUM_PATH, args: ['--disable-gpu', '--disable-quic'] });
