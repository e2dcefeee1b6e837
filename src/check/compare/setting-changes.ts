import type { Prompt, Setting } from '../../wire/prompt';

export interface SettingChange {
  setting: Setting;
  before?: string;
  after?: string;
  certain: boolean;
}

export function changedSettings(earlier: Prompt, later: Prompt): SettingChange[] {
  const changes: SettingChange[] = [];
  const isKept = ({ name, value }: Setting, index: number): boolean =>
    earlier.settings[index]?.name === name && earlier.settings[index].value === value;
  if (earlier.settings.length === later.settings.length && later.settings.every(isKept)) return changes;
  for (const setting of [...later.settings, ...earlier.settings]) {
    const [old, fresh] = [earlier, later].map(({ settings }) => settings.find(({ name }) => name === setting.name));
    if (old?.value === fresh?.value || setting !== (fresh ?? old) || (setting.optional && !(old && fresh))) continue;
    const perhapsSame = (old?.mayBeDefault && !fresh) || (fresh?.mayBeDefault && !old);
    changes.push({ setting, before: old?.value, after: fresh?.value, certain: setting.certain && !perhapsSame });
  }
  return changes;
}
