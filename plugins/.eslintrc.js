module.exports = {
  root: true,
  ignorePatterns: ['dist', 'dist-types', 'generated.ts', '/test', '/*.mts'],
  settings: { jest: { version: 30 } },
  overrides: [
    {
      files: ['*.ts', '*.tsx'],
      rules: {
        '@typescript-eslint/ban-ts-comment': 'error',
        '@typescript-eslint/no-explicit-any': 'error',
        '@typescript-eslint/no-non-null-assertion': 'error',
      },
    },
  ],
};
