import { bareEmulator } from './emulator.ts';

export default async function setup(project) {
  const { endpoint, stop } = await bareEmulator();
  project.provide('emulator', endpoint);
  return stop;
}
