import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from '@aws-sdk/client-bedrock-runtime';
import { converse, NAMES, runTool, SCHEMA, STREAM } from './desk.mjs';

const client = new BedrockRuntimeClient({});
const messages = [];
const request = {
  modelId: 'us.anthropic.claude-sonnet-4-6',
  additionalModelRequestFields: { thinking: { type: 'adaptive' } },
  toolConfig: { tools: NAMES.map((name) => ({ toolSpec: { name, inputSchema: { json: SCHEMA } } })) },
  messages,
};

async function streamedContent() {
  const content = [];
  for await (const event of (await client.send(new ConverseStreamCommand(request))).stream) {
    if (event.contentBlockStart) content.push(event.contentBlockStart.start);
    const { text, toolUse, reasoningContent } = event.contentBlockDelta?.delta ?? {};
    if (text) content.push({ text });
    if (toolUse) content.at(-1).toolUse.input = JSON.parse(toolUse.input);
    if (reasoningContent?.text) content.push({ reasoningContent: { reasoningText: reasoningContent } });
    if (reasoningContent?.signature) Object.assign(content.at(-1).reasoningContent.reasoningText, reasoningContent);
  }
  return content;
}

await converse(
  (text) => messages.push({ role: 'user', content: [{ text }] }),
  async () => {
    const content = STREAM
      ? await streamedContent()
      : (await client.send(new ConverseCommand(request))).output.message.content;
    messages.push({ role: 'assistant', content });
    const results = content
      .flatMap(({ toolUse }) => toolUse ?? [])
      .map(({ toolUseId, name, input }) => ({ toolResult: { toolUseId, content: [{ text: runTool(name, input) }] } }));
    if (!results.length) return content.at(-1).text;
    messages.push({ role: 'user', content: results });
  },
);
