// Takes the credentials for model providers out of an environment, under whatever name they are kept.
import { existsSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import { join } from 'node:path';
import { HOSTS } from '../../providers/hosts';
import { KEY_PREFIXES, OTHER_KEYS, OTHER_VENDORS, VENDOR_WORDS } from '../../providers/other-vendors';
import type { Environment } from './child';

const HOST_KEYS = HOSTS.flatMap(({ variables }) => variables.keys);

/** Set empty even where they were unset, since a dotenv file fills unset variables. */
const WITHHELD = [
  ...HOST_KEYS,
  ...OTHER_VENDORS.map((vendor) => `${vendor}_API_KEY`),
  ...OTHER_KEYS,
  // A proxy may hold a password or add a key, and would be sent the loopback traffic.
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
];

/** The cloud SDKs would otherwise find credentials in files or at the metadata service. */
const NO_CLOUD_CREDENTIALS = {
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  NO_GCE_CHECK: 'true',
};

/** A file that holds nothing hides gcloud's own. Programs take any value for a wish to use Vertex, so it is a last resort. */
function googleCredentials({ CLOUDSDK_CONFIG, APPDATA, HOME = homedir() }: Environment): string {
  const folders = [CLOUDSDK_CONFIG, APPDATA && join(APPDATA, 'gcloud'), join(HOME, '.config', 'gcloud')];
  return folders.some((folder) => folder && existsSync(join(folder, 'application_default_credentials.json')))
    ? devNull
    : '';
}

/** An SDK fails on these if they are empty. The last two make it refuse or ignore a custom endpoint. */
const REMOVED = /^AWS_((DEFAULT_)?PROFILE|ROLE_|WEB_IDENTITY_|CONTAINER_|USE_\w+_ENDPOINT|IGNORE_CONFIGURED_)/i;

const VENDORS = [
  ...HOSTS.map(({ name }) => name),
  ...HOST_KEYS.map((key) => key.split('_')[0]),
  ...OTHER_VENDORS,
  ...VENDOR_WORDS,
];
const VENDOR_NAME = new RegExp(`(^|_)(${VENDORS.join('|')})_`, 'i');
const SECRET_NAME = /(^|_)((API)?KEYS?|TOKEN|SECRET|PASSWORD|CREDENTIALS?|HEADERS)(_|$)/i;
const KEY_SHAPE = new RegExp(`(^|[\\s"=,:])(${KEY_PREFIXES.join('|')})[\\w-]{16}`);
const PATH_OR_URL = /^[/.~]|:[/\\]/;
/** A shorter value, such as "true" or "none", is no key. */
const SHORTEST_SECRET = 12;

function namesSecret(name: string): boolean {
  return WITHHELD.includes(name) || (VENDOR_NAME.test(name) && SECRET_NAME.test(name));
}

export function withoutSecrets(inherited: Environment): Environment {
  const entries = Object.entries(inherited).filter(([name]) => !REMOVED.test(name));
  // Only what looks generated is hunted under other names: a path or a URL may be shared for good reasons.
  const secrets = entries.flatMap(([name, value = '']) =>
    namesSecret(name) && value.length >= SHORTEST_SECRET && !PATH_OR_URL.test(value) ? value : [],
  );
  const holdsSecret = (value: string): boolean =>
    KEY_SHAPE.test(value) || secrets.some((secret) => value.includes(secret));
  return Object.fromEntries([
    ...entries.map(([name, value = '']) => [name, namesSecret(name) || holdsSecret(value) ? '' : value]),
    ...WITHHELD.map((name) => [name, '']),
    ...Object.entries(NO_CLOUD_CREDENTIALS),
    ['GOOGLE_APPLICATION_CREDENTIALS', googleCredentials(inherited)],
  ]);
}
