export async function followLessonLinks(): Promise<void> {}
