/** Like `Promise.all`, but it waits for all before it throws: Lambda freezes whatever a function leaves running. */
export async function allOrThrow<Result>(jobs: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}
