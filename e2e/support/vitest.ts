import { onTestFinished, type TestContext } from 'vitest';
import { createWorld, type World, type WorldOptions } from './world.ts';

/** A world that closes when the test ends. A protocol violation fails the test. A concurrent test passes its context. */
export async function testWorld(options?: WorldOptions, context?: TestContext): Promise<World> {
  const world = await createWorld(options);
  (context?.onTestFinished ?? onTestFinished)(() => world.close());
  return world;
}
