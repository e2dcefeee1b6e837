import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.mjs';

// These need llama.cpp, which is a large install, so `npm test` leaves them out.
export default defineConfig({ test: { ...usual.test, include: ['test/live/*.live.ts'] } });
