"""Whether the service is up, and which models it serves."""

from fastapi import APIRouter

from agritext import __version__
from agritext.web import limits
from agritext.web.schemas import About, Health, QuestionModel, TitleModel
from agritext.web.service import Service


def about_routes(service: Service) -> APIRouter:
    router, folder = APIRouter(tags=["service"]), service.setup.questions
    model = service.classifier.model
    questions = QuestionModel(
        name=folder.resolve().name if folder else "demo",
        demo=folder is None,
        labels=model.labels,
        has_answers=model.bank is not None,
    )

    @router.get("/health", openapi_extra={"security": []})
    async def health() -> Health:
        return Health(status="ok", version=__version__, demo=questions.demo)

    @router.get("/v1/service")
    async def about() -> About:
        titles = TitleModel(
            name=service.title_model.public_name,
            ready=service.are_titles_ready,
            batches=service.titles.batches_run,
            abstracts=service.titles.texts_run,
        )
        return About(questions=questions, titles=titles, upload_bytes=limits.UPLOAD_BYTES)

    return router
