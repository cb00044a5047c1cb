import json

from standin.server import Reply


def scripted(server, reads_well=True, **scripts):
    """Serve chat models. Each script is a model's replies in turn; the last one repeats. Returns the settings."""

    def answer(asked):
        if asked.json["messages"][0]["content"].startswith("This is a reading test") and reads_well:
            verdict = "supported" if "how many rows" in asked.json["messages"][1]["content"] else "contradicted"
            return {"choices": [{"message": {"content": json.dumps({"verdict": verdict})}}]}
        script = scripts[asked.json["model"]]
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(asked) if callable(reply) else reply
        if isinstance(reply, Reply):
            return reply
        return {"choices": [{"message": {"content": reply if isinstance(reply, str) else json.dumps(reply)}}]}

    server.routes["/llm/chat/completions"] = answer
    return {"HEARSAY_LLM_BASE_URL": f"{server.url}/llm"}
