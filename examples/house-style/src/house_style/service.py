from tabloc import Service, ServiceCall, ServiceJob


def request(job: ServiceJob) -> ServiceCall:
    body = {"q": job.texts, "source": job.source_locale, "target": job.target_locale}
    return ServiceCall("/translate", {**body, "format": "html"}, headers={})


SERVICE = Service(
    label="House translator",
    base_url="http://localhost:5000",
    request=request,
    read=lambda answer: answer["translatedText"],
)
