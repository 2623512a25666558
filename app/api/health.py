"""Tells a load balancer that the process answers."""

from fastapi import APIRouter

router = APIRouter(tags=["service"])


@router.get("/healthz", summary="Check that the service is up")
async def health() -> dict[str, str]:
    return {"status": "ok"}
