import * as z from 'zod';
import { type Message, Said, verbatim } from './message.ts';

/** Plain text is a message that was stored without its code. */
export const MessageSchema: z.ZodType<Message> = z.union([
  z.instanceof(Said),
  z.string().transform(verbatim),
]);
