import { Command, type ParseOptions } from "commander";

/** The password in a URL's userinfo or query. It may hold an unescaped "@" or "/", so the match extends to the last "@". */
const PASSWORD = /(?<=:\/\/[^/:]*:).*(?=@)|(?<=password=)[^&]*/gi;
const URL_OR_PASSWORD_FLAG = /^(-[\w-]+=?)?[a-z][\w+:]*:\/\/|^--password=/i;

/** Replaces each password in `text` with asterisks. */
export function redactPasswords(text: string): string {
  return text.replace(PASSWORD, "***");
}

/** A command whose parser receives redacted arguments, so that no usage error can print a password. */
export class RedactingCommand extends Command {
  override parseAsync(args: readonly string[] = [], options?: ParseOptions): Promise<this> {
    const redacted = args.map((argument) =>
      URL_OR_PASSWORD_FLAG.test(argument) ? redactPasswords(argument) : argument,
    );
    return super.parseAsync(redacted, options);
  }
}

/** Returns the unredacted form of a URL that a `RedactingCommand` parsed. */
export function restorePassword(url: string): string {
  return process.argv.find((argument) => redactPasswords(argument) === url) ?? url;
}
