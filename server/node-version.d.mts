export function nodeVersionProblem(): { message: string; hint: string } | undefined;
