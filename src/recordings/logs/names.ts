// What logs call things. Names are compared without case or punctuation: `startTime` is `start_time`.
import { FORMATS } from '../../formats';
import { remembering } from '../../support/remember';

/** For each thing that a record says of its request, the names that it goes by, the most telling first. */
const NAMES = {
  url: 'url uri requesturl path endpoint urlpath urlfull httpurl targeturl',
  baseUrl: 'apibase baseurl scope',
  method: 'method',
  headers: 'headers requestheaders reqheaders header',
  time: `starteddatetime starttime startedat starttimeunixnano requestcreatedat requesttime time timestamp ts createdat
    loggingtime recordedat loggedat timeunixnano eventtimestamp datetime asctime date created t`,
  model: 'model providedmodelname modelid modelname requestmodel genairequestmodel llmmodelname lsmodelname',
  conversation: `conversation conversationid genaiconversationid threadid sessionid chatid langfusesessionid
    heliconesessionid`,
  status: 'statuscode status responsestatus httpstatus httpstatuscode httpresponsestatuscode',
  response: `response responsebody fullresponse responsehead responsejson rawresponse llmresponse resp res outputvalue
    output outputs completion`,
  usage: 'usage usagedetails usagemetadata tokenusage',
  /** Objects whose members may name the model or the conversation. */
  details: 'metadata extra requestmetadata requestproperties properties attributes context meta labels',
  /** Objects that hold the settings and tools of a request that was logged in parts. */
  settings: 'modelparameters invocationparams llminvocationparameters optionalparams',
  /** The name of a file that holds the body. */
  bodyFile: 'requestfile inputbodys3path bodyref',
  responseFile: 'responsefile',
  /** Fields that only a logger writes. */
  logger: 'level levelname severity msg message event logger calltype traceid',
};

export type Meaning = keyof typeof NAMES;

export interface Name {
  meaning: Meaning;
  /** Lower is more telling. */
  rank: number;
}

const BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) =>
    names.split(/\s+/).map((name, rank): [string, Name] => [name, { meaning: meaning as Meaning, rank }]),
  ),
);

export const plainName: (key: string) => string = remembering((key) => key.toLowerCase().replace(/[^a-z\d]/g, ''));

export const nameOf: (key: string) => Name | undefined = remembering((key) => BY_NAME.get(plainName(key)));

const SETTINGS = `model modelId cachedContent cached_content cache_control prompt_cache_key prompt_cache_retention
  prompt_cache_options tool_choice function_call parallel_tool_calls response_format reasoning reasoning_effort verbosity
  thinking output_config output_format context_management mcp_servers betas anthropic_beta anthropic_version max_tokens
  max_completion_tokens max_output_tokens temperature top_p top_k stop stop_sequences seed stream stream_options store
  include truncation service_tier web_search_options generationConfig generation_config safetySettings inferenceConfig
  additionalModelRequestFields previous_response_id previous_interaction_id`;

/** Of a request that shares its object with a logger's fields, only these are kept. The others may hold credentials. */
export const REQUEST_FIELDS: Set<string> = new Set([
  ...Object.values(FORMATS).flatMap(({ shape }) => shape.promptKeys),
  ...SETTINGS.split(/\s+/),
]);

const RECORD_MEANINGS = new Set<Meaning | undefined>(['time', 'response', 'settings', 'logger']);

/** Whether a key shows that its object is a logger's record, and not a body as it was sent. */
export function marksRecord(key: string): boolean {
  return RECORD_MEANINGS.has(nameOf(key)?.meaning);
}
