import license, { type Dependency } from "rollup-plugin-license";

/** A bundler plugin that writes the licenses of the bundled packages to a file. */
export function createNoticesPlugin(file: string): ReturnType<typeof license> {
  return license({ thirdParty: { output: { file, template: formatNotices } } });
}

/** Each license text once, under the names of the packages that it covers. */
function formatNotices(packages: Dependency[]): string {
  const byText = new Map<string, string[]>();
  for (const { name, license, licenseText, noticeText } of packages) {
    const text = [licenseText ?? license, noticeText].filter(Boolean).join("\n");
    byText.set(text, [...(byText.get(text) ?? []), `${name}`]);
  }
  return [...byText].map(([text, names]) => `${names.join("\n")}\n\n${text}`).join("\n\n----\n\n");
}
