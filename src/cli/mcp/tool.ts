import type { ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { fitSections } from "../../engine/checkpoint/fit.ts";
import type { Context } from "../../engine/context.ts";
import { Failure } from "../../engine/errors.ts";
import type { HostName } from "../../engine/hosts/names.ts";
import { render, type Text } from "../output/text.ts";

/** One call of a tool. */
export interface Call {
  host: HostName | undefined;
  /** The folder that the user works in, if it is known. It is then also `context.cwd`. */
  folder: string | undefined;
  /** Set by a client that serves several sessions from one server. */
  thread: string | undefined;
  began: Date;
  context: Context;
  /** The calling session's id, if it can be proved. */
  session(): Promise<string | undefined>;
}

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Input;
  annotations: ToolAnnotations;
  /** A session that resumes, picks up, saves or hands off has its context, and is owed no checkpoint. */
  bringsContext(args: z.infer<z.ZodObject<Input>>): boolean;
  /** The text must be within `injectedDigestBytes`. */
  run(args: z.infer<z.ZodObject<Input>>, call: Call): Promise<string>;
}

export const tool = <Input extends z.ZodRawShape>(definition: Tool<Input>): Tool => definition as unknown as Tool;

export const optionalText = (description: string) => z.string().optional().describe(description);
export const optionalList = (description: string) => z.array(z.string()).optional().describe(description);
export const optionalFlag = (description: string) => z.boolean().optional().describe(description);

export const within = (text: Text, maxBytes: number): string => fitSections(render(text, false), maxBytes);

export function requireProject({ folder }: Call): void {
  if (folder) return;
  throw new Failure("usage", "It is not known which project this is.", {
    remedy: "Pass `project`, the absolute path of the project's folder. Ask the user if you do not know it.",
  });
}
