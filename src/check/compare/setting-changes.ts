import type { Prompt, Setting } from '../../wire/prompt';

export interface SettingChange {
  setting: Setting;
  before?: string;
  after?: string;
  certain: boolean;
}

export function sameSettings({ settings: a }: Prompt, { settings: b }: Prompt): boolean {
  return a.length === b.length && a.every(({ name, value }, i) => b[i]?.name === name && b[i].value === value);
}

export function changedSettings(earlier: Prompt, later: Prompt): SettingChange[] {
  const changes: SettingChange[] = [];
  if (sameSettings(earlier, later)) return changes;
  for (const setting of [...later.settings, ...earlier.settings]) {
    const [old, fresh] = [earlier, later].map(({ settings }) => settings.find(({ name }) => name === setting.name));
    if (old?.value === fresh?.value || setting !== (fresh ?? old) || (setting.optional && !(old && fresh))) continue;
    const perhapsSame = (old?.mayBeDefault && !fresh) || (fresh?.mayBeDefault && !old);
    changes.push({ setting, before: old?.value, after: fresh?.value, certain: setting.certain && !perhapsSame });
  }
  return changes;
}
