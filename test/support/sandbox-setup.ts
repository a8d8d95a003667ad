import { startSandbox } from './start-sandbox.ts';

/** One sandbox for each worker, because some tests break theirs on purpose. */
export default async function setup(project) {
  const names = Array.from({ length: project.config.maxWorkers }, (_, worker) => `test-${process.pid}-${worker}`);
  const stops = await Promise.all(names.map((name) => startSandbox(name)));
  project.provide('sandboxes', names);
  return () => Promise.all(stops.map((stop) => stop()));
}
