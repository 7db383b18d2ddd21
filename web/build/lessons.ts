export function buildLessons(): void {}
