// The JSON Schemas that ship in the package. Only the build reads this file.
import * as z from 'zod/mini';
import { reportSchema } from './report/schema';
import { scenarioSchema } from './scenario/schema';

export const JSON_SCHEMAS: Record<string, object> = {
  'scenario.schema.json': {
    title: 'wirecheck scenario',
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(scenarioSchema(true), { target: 'draft-7' }),
  },
  'report.schema.json': { title: 'wirecheck report', ...z.toJSONSchema(reportSchema, { target: 'draft-7' }) },
};
