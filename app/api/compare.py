"""Comparison, the gate and step changes."""

from fastapi import APIRouter

router = APIRouter(prefix="/api/v1", tags=["compare"])
