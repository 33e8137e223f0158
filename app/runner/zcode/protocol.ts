import * as z from 'zod';

/** ZCode adds fields in most releases, so a schema names only what we read, and a field we can do without never fails. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const maybeText = maybe(z.string());
export const ToolInput = z.record(z.string(), z.unknown());

/** Marks our own model calls among the agent's. */
export const REVIEW_SOURCE = 'zcode-executor.review';

/** Any `session/event`, with all its fields, as it is stored. */
export const RawEvent = z.looseObject({
  type: z.string(),
  sessionId: maybeText,
  payload: z.looseObject({}).optional().catch(undefined),
});
export type RawEvent = z.infer<typeof RawEvent>;

export const Snapshot = z.object({
  session: z.object({ sessionId: z.string(), mode: maybeText }),
  settings: z
    .object({
      mode: z.object({ current: maybeText }).optional(),
      model: z
        .object({
          available: z.array(z.object({ ref: z.object({ providerId: z.string(), modelId: z.string() }) })),
        })
        .optional()
        .catch(undefined),
    })
    .optional(),
  projection: z
    .object({ backgroundJobs: z.array(z.object({ status: maybeText })) })
    .optional()
    .catch(undefined),
});
export type Snapshot = z.infer<typeof Snapshot>;

export const CommandAck = z.object({
  status: z.string(),
  reasonCode: maybeText,
  message: maybeText,
  result: z.object({ delivery: maybeText }).optional().catch(undefined),
});
export type CommandAck = z.infer<typeof CommandAck>;

export const GeneratedText = z.object({ text: z.string(), finishReason: maybeText });
export type GeneratedText = z.infer<typeof GeneratedText>;
