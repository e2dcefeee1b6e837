import json
import os
import urllib.request

TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"type": "object", "properties": {}}}}
    for name in ["get_order", "get_customer", "track"]
]
messages = []


def complete():
    body = json.dumps({"model": "gpt-5", "tools": TOOLS, "messages": messages}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    with urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as response:
        messages.append(json.load(response)["choices"][0]["message"])
    return messages[-1].get("tool_calls")


for question in ["Where is order 7?", "Thanks."]:
    messages.append({"role": "user", "content": question})
    for calls in iter(complete, None):
        for call in calls:
            print(">", call["function"]["name"], json.loads(call["function"]["arguments"])["id"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": "fine"})
    print(">", messages[-1]["content"])
