// Fastify's CommonJS plugins require() these ES modules, which Node allows and Jest does not. Each is
// compiled to whichever form its importer needs.
const REQUIRED_AS_COMMONJS = '(path-to-regexp|cookie|content-disposition)';

export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: {
    '\\.ts$': ['ts-jest', { useESM: true, tsconfig: '<rootDir>/test/tsconfig.json' }],
    [`/node_modules/${REQUIRED_AS_COMMONJS}/.*\\.js$`]: [
      'ts-jest',
      { useESM: true, tsconfig: { allowJs: true, isolatedModules: true } },
    ],
  },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?${REQUIRED_AS_COMMONJS}/)`],
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
  maxWorkers: 2,
  testTimeout: 60_000,
};
