from headwater import Headwater  # Headwater
from llama_index.core import Settings, VectorStoreIndex
from llama_index.core.postprocessor import LLMRerank
from llama_index.core.schema import TextNode
from llama_index.embeddings.openai_like import OpenAILikeEmbedding
from llama_index.llms.openai_like import OpenAILike
from openinference.instrumentation.llama_index import LlamaIndexInstrumentor  # Headwater

import scripted_retrieval_api

api = {"api_base": scripted_retrieval_api.start("You can send furniture back for 30 days."), "api_key": "none"}
Settings.llm = OpenAILike(model="scripted", is_chat_model=True, **api)
Settings.embed_model = OpenAILikeEmbedding(model_name="scripted", **api)

PAGES = {
    "2019": "Returns, from 2019. Furniture may be returned within 90 days of delivery.",
    "2026": "Returns, from 2026. Furniture may be returned within 30 days of delivery.",
}
nodes = [TextNode(id_=f"returns-{year}", text=text, metadata={"version": year}) for year, text in PAGES.items()]
engine = VectorStoreIndex(nodes).as_query_engine(streaming=True, node_postprocessors=[LLMRerank(top_n=1)])

hw = Headwater(service="llamaindex")  # Headwater
LlamaIndexInstrumentor().instrument()  # Headwater


@hw.run("returns")  # Headwater
def answer(question: str) -> str:
    return "".join(engine.query(question).response_gen)


print(answer("How long do I have to return furniture?"))
