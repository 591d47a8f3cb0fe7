import { existsSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import imports from './scripts/import-rules.js';

// Rules that need types reach the plug-in once `npm run test:vendure` has installed Vendure beside it.
const hasVendure = existsSync(new URL('packages/vendure/node_modules', import.meta.url));

export default defineConfig(
  globalIgnores(['**/dist', '**/node_modules', 'packages/client/src/schema.ts']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { ignores: ['console/src/**'], languageOptions: { globals: globals.node } },
  {
    files: ['{src,migrations,bench,packages/*/src}/**/*.ts', 'console/src/**/*.{ts,tsx}'],
    ignores: ['bench/medusa/**', ...(hasVendure ? [] : ['packages/vendure/**'])],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-non-null-assertion': 'off',
      // A DTO is a class only to carry decorators; its values are plain objects.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-misused-spread': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { imports },
    rules: { 'imports/direction': 'error', 'imports/no-cycle': 'error' },
  },
  {
    files: ['console/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.jest },
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':not(AwaitExpression, ReturnStatement, ArrowFunctionExpression) > CallExpression[callee.object.name="fc"][callee.property.name=/^(assert|check|sample|statistics)$/]',
          message: 'Await this. It returns a promise, and a property that is not awaited checks nothing.',
        },
      ],
    },
  },
);
